import { Logger } from '@aws-lambda-powertools/logger';

/** The functions' structured log. */
export const logger: Logger = new Logger({ serviceName: 'eks-node-lifecycle' });
